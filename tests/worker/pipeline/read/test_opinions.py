from tests.support.pipeline import opinions_in, summarised, summary_of, workspace_of
from tests.support.stand_in import StandInModels


def test_a_cached_reading_is_the_fresh_one():
    workspace, text = workspace_of(), "🔋 The lid is great but the zip caught fire."
    fresh, cached = (opinions_in(text, workspace=workspace) for _ in range(2))
    assert workspace.models.calls["opinions"] == 1
    for opinions in (fresh, cached):
        assert [(o.text, o.polarity, o.targets, o.topics, o.is_hazard) for o in opinions] == [
            ("The lid is great", "positive", ("lid",), ("lid",), False),
            ("the zip caught fire", "negative", ("zip",), ("zip",), True),
        ]


def test_stars_are_context_so_other_stars_are_read_again():
    workspace = workspace_of()
    opinions_in(("Great.", 5), ("Great.", 4.5), ("Great.", 1), workspace=workspace)
    assert workspace.models.calls["opinions"] == 2


def test_other_aspects_read_nothing_again():
    workspace = workspace_of()
    summarised("The battery is great.", workspace=workspace)
    workspace.models.calls.clear()
    summarised("The battery is great.", workspace=workspace, aspects="clothing")
    assert not workspace.models.calls


def test_other_weights_read_everything_again():
    class Retrained(StandInModels):
        def fingerprint(self, role):
            return "new" if role == "opinions" else super().fingerprint(role)

    first, second = workspace_of(), workspace_of(Retrained())
    opinions_in("Great.", workspace=first)
    second.cache.entries.update(first.cache.entries)
    opinions_in("Great.", workspace=second)
    assert second.models.calls == {"opinions": 1}


def test_other_languages_are_counted_as_unread():
    foreign = ["La batería es excelente", "Der Akku ist sehr gut", "电池很好"]
    group = summary_of(summarised(*[(text, 5) for text in foreign], ("LOVE IT", 5))).group
    assert (len(group.reviews), group.unread_count) == (4, 3)
    assert [each.text for each in group.opinions] == ["LOVE IT"]

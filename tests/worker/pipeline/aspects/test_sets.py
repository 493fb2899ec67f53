import pytest

from worker.pipeline.aspects.sets import Aspect, built_in_sets, choose_aspects, to_toml
from worker.pipeline.aspects.terms import is_called, is_mentioned
from worker.pipeline.errors import RecipeError
from worker.pipeline.recipe import Recipe


@pytest.fixture
def chosen(tmp_path):
    def choose(content):
        path = tmp_path / "aspects.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return choose_aspects(str(path))

    return choose


def test_built_in_sets_have_the_promised_names():
    paper = {each.name for each in built_in_sets()["paper"]}
    assert paper == {
        *"display memory speaker sound processor wifi battery brand camera".split(),
        "operating system",
    }
    assert {each.name for each in built_in_sets()["electronics"]} >= paper | {
        "storage",
        "keyboard",
        "ports",
    }


def test_a_file_saved_on_windows_is_read_and_names_are_lower_case(chosen):
    assert chosen('\ufeff[aspects]\r\n"Zip  Pull" = ["Zipper"]\r\n') == (
        Aspect(name="zip pull", terms=("zipper",)),
    )


def test_a_bare_built_in_name_brings_its_terms(chosen):
    display, lid = chosen('aspects = ["display", "lid"]')
    assert "screen" in display.terms
    assert lid == Aspect(name="lid")


def test_a_written_file_reads_back(chosen):
    aspects = (*built_in_sets()["home"], Aspect(name='13" größe', terms=("a\\b",)))
    assert chosen(to_toml(aspects)) == aspects


def test_each_category_gets_its_set_even_after_storage(chosen):
    aspects = chosen('[categories]\nDresses = "clothing"\n[categories.kettles]\nlid = ["cap"]')
    recipe = Recipe.from_stored(Recipe(aspects=aspects).model_dump(mode="json"))
    assert recipe.fixed_aspects("dresses ") == built_in_sets()["clothing"]
    assert recipe.fixed_aspects("Kettles") == (Aspect(name="lid", terms=("cap",)),)
    assert recipe.fixed_aspects("toys") is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[aspects", "not valid TOML"),
        ("", "has no aspects"),
        ('battery = ["charge"]', "'battery' is outside"),
        ('[aspects]\nOverall = ["x"]', "reserved"),
        ("[aspects]\nlid = []\nLid = []", "twice"),
        ('[aspects]\nlid = "cap"', "aspect 'lid', terms"),
        ('[aspects.lid]\nterm = ["cap"]', "aspect 'lid', term"),
        ('[aspects]\nlid = [" "]', "word or phrase"),
        ('[categories]\nhats = "millinery"', "no set is named 'millinery'"),
        ("[aspects]\n" + "".join(f"a{i} = []\n" for i in range(101)), "limit is 100"),
        ("[aspects]\ngröße = []".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(chosen, content, cause):
    with pytest.raises(RecipeError, match=cause):
        chosen(content)


def test_an_unknown_name_lists_the_sets():
    with pytest.raises(RecipeError, match=r"auto, apps, beauty, clothing, electronics, food"):
        choose_aspects("electronic")


def test_a_recipe_from_a_newer_release_asks_for_an_upgrade():
    with pytest.raises(RecipeError, match="Upgrade"):
        Recipe.from_stored({"aspects": "spaceships"})


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("Both Batteries died", "Batteries"),
        ("the touch-screen lags", "touch-screen"),
        ("the touchscreen lags", "touchscreen"),
        ("no c++ support", "c++"),
        ("a battery hen", None),
        ("assault and batterymore", None),
    ],
)
def test_terms_match_as_people_spell_them(text, mention):
    aspect = Aspect(name="battery", terms=("touch screen", "c++"), ignore=("battery hen",))
    assert is_mentioned(aspect, text) == bool(mention)
    assert not mention or is_called(aspect, mention)

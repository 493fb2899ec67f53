from tests.support.pipeline import opinions_in
from worker.pipeline.memory import Memory
from worker.pipeline.points import clustering
from worker.pipeline.points.clustering import cluster

PARTS, FAULTS = ("battery", "speaker", "display"), ("terrible", "awful", "useless", "bad")


def test_a_revision_gives_a_new_runs_clusters_and_seldom_agglomerates(monkeypatch):
    def counted(*arguments, agglomerate=clustering.AgglomerativeClustering, **options):
        runs.append(options)
        return agglomerate(*arguments, **options)

    monkeypatch.setattr(clustering, "SAMPLE_SIZE", 6)
    texts = [f"The {p} is {f} on day {n}." for n in range(5) for f in FAULTS for p in PARTS]
    opinions, memory, runs = opinions_in(*texts), Memory(), []
    states = [opinions[size // 4 : size] for size in range(30, 60)]
    expected = [cluster(each, 0.8, Memory()) for each in states]
    assert all(len(each) > 1 and sum(map(len, each)) > 6 for each in expected)
    monkeypatch.setattr(clustering, "AgglomerativeClustering", counted)
    for state, clusters in zip(states, expected, strict=True):
        for _ in range(2):
            memory.begin_job()
            assert memory.revise("one", cluster, state, 0.8) == clusters
            memory.end_job()
    assert 1 < len(runs) < len(states) / 2

"""Runs on a real Dask cluster, on loopback."""

import json
import os
import signal
import socket

import pytest
from support import cli, game_from

import rulekit
from rulekit.analysis.simulate.simulation import Run
from rulekit.analysis.workers import cluster as clusters

distributed = pytest.importorskip("distributed")

# No worker has this as a file.
GAME = """
    name: Race
    players: 2
    dice: {die: 1..6}
    state: {Player: {at: 0..30}}
    turn: |
      choose go(extra in 0..1)
      me.at += roll(die) + extra
      if me.at > 20:
        win(me)
    strategies:
      broken: {go: 1 / extra}
"""


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # a free port for its health page
    )


def outside_run(document):
    return {key: value for key, value in document.items() if key != "run"}


def test_a_cluster_plays_the_same_games(capsys):
    """These share a test, since a cluster is slow to start."""
    game = game_from(GAME, "native")
    with local_cluster(2) as cluster, distributed.Client(cluster) as client:
        settings = {"games": 600, "seed": 1, "bots": "mcts:50,casual", "rotate": True}
        here = outside_run(rulekit.simulate(game, **settings))
        there = rulekit.simulate(game, **settings, cluster=client)
        assert outside_run(there) == here
        assert (there["run"]["jobs"], there["run"]["backend"]) == (2, "native")

        run, workers = Run(game, **settings, cluster=client), set(client.run(os.getpid).values())
        for number, _ in enumerate(run.play()):
            if number == 3:
                assert run.played < 600
                os.kill(min(workers), signal.SIGKILL)
        assert outside_run(run.document()) == here

        def chancy(decision):
            return decision.random.choice(decision.actions)

        there, here = (rulekit.simulate(game, 40, 1, bots=chancy, cluster=where) for where in (client, None))
        assert outside_run(there) == outside_run(here)

        with pytest.raises(rulekit.RulesError, match="divides by zero"):
            rulekit.simulate(game, 40, 1, bots="broken", cluster=client)
        with pytest.raises(clusters.ClusterError, match="native code only"):
            rulekit.simulate(game_from(GAME, "interpreter"), 40, 1, bots="mcts", cluster=client)

        # One worker of the two loses its compiler, and then gets it back.
        client.wait_for_workers(2)
        lame = min(client.nthreads())
        client.run(lambda: os.environ.update(CC="no-such-compiler"), workers=[lame])
        mixed = rulekit.simulate(game_from(GAME, "auto"), 3000, 1, cluster=client)
        assert mixed["run"]["backend"] == "interpreter"
        assert "A worker of the cluster has no working C compiler" in capsys.readouterr().err
        client.run(lambda: os.environ.pop("CC"), workers=[lame])

        done = cli("simulate", "pig", "-n", 5000, "--seed", 1, "--json", "--cluster", cluster.scheduler_address)
        assert done.returncode == 0
        assert outside_run(json.loads(done.stdout)) == outside_run(rulekit.simulate("pig", 5000, 1))
        assert client.status == "running"


@pytest.mark.slow
def test_a_playtest_and_a_sweep_are_the_same_on_a_cluster(command):
    game = game_from(GAME.partition("    strategies:")[0], "native")
    with local_cluster(1) as cluster:
        there = rulekit.playtest(game, seed=1, cluster=cluster.scheduler_address)
        words = "sweep", "pig", "--over", "target=5,6", "-n", 200, "--seed", 1, "--json", "--backend", "interpreter"
        swept = cli(*words, "--cluster", cluster.scheduler_address)
    here = rulekit.playtest(game, seed=1)
    assert (there["seats"], there["options"]) == (here["seats"], here["options"])
    assert json.loads(swept.stdout)["differences"] == command(*words).json["differences"]


def test_a_worker_with_other_code_of_the_same_release_is_refused(tmp_path, monkeypatch):
    (tmp_path / "__init__.py").write_text("# another checkout")
    ours = clusters._version()
    monkeypatch.setattr(clusters, "__file__", str(tmp_path / "analysis" / "workers" / "cluster.py"))
    monkeypatch.setattr(clusters, "_version", clusters._version.__wrapped__)
    assert "Install the same version" in clusters._play(ours, None, 0, 1)


def test_a_cluster_without_workers_does_not_hang(monkeypatch):
    monkeypatch.setattr(clusters, "_EMPTY_SECONDS", 0.5)
    with local_cluster(0) as cluster, pytest.raises(ConnectionError, match="no workers"):
        rulekit.simulate(game_from(GAME), 10, cluster=cluster.scheduler_address)


def test_an_address_where_nothing_listens_is_a_fault_of_the_environment():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        done = cli("simulate", "pig", "--cluster", f"127.0.0.1:{held.getsockname()[1]}")
    assert (done.returncode, done.stdout) == (3, "")
    assert "no Dask scheduler answers" in done.stderr


def test_a_port_that_says_nothing_does_not_hang(monkeypatch):
    monkeypatch.setattr(clusters, "_CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(ConnectionError, match="no Dask scheduler"):
        rulekit.simulate(game_from(GAME), 10, cluster=f"127.0.0.1:{silent.getsockname()[1]}")


@pytest.mark.parametrize("cluster", ["", "127.0.0.1", "127.0.0.1:99999", "two words:1", 8786])
def test_what_is_no_address_is_refused(cluster):
    with pytest.raises(clusters.BadAddress):
        clusters.check(cluster)

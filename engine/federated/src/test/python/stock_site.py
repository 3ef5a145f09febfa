"""Stock XGBoost as one federated site, or as the server.

    stock_site.py server PORT SITES KIT    serves until its input ends
    stock_site.py site ADDRESS RANK SITES ROUNDS [KIT]    prints predictions, one a line

A kit is a folder with ca.pem, site.pem and site.key. Without one, a site calls in plain text.
A site with 0 rounds leaves without saying that it has finished.
"""

import sys
from pathlib import Path

import numpy as np
import xgboost
from xgboost.federated import FederatedTracker

SEED = 7
ROWS_BY_RANK = (900, 150, 450)


def serve(port: str, sites: str, kit: str) -> None:
    tracker = FederatedTracker(
        n_workers=int(sites),
        port=int(port),
        secure=True,
        server_key_path=str(Path(kit, "site.key")),
        server_cert_path=str(Path(kit, "site.pem")),
        client_cert_path=str(Path(kit, "ca.pem")),
    )
    tracker.start()
    sys.stdin.read()


def train(address: str, rank: str, sites: str, rounds: str, kit: str = "") -> None:
    random = np.random.default_rng([SEED, int(rank)])
    x = random.normal(int(rank) / 2, 1, (ROWS_BY_RANK[int(rank)], 6))
    y = x[:, 0] * x[:, 1] + np.sin(x[:, 2]) + random.normal(0, 0.3, len(x)) > 0.5
    x[random.random(x.shape) < 0.05] = np.nan
    tls = {
        "federated_server_cert_path": str(Path(kit, "ca.pem")),
        "federated_client_key_path": str(Path(kit, "site.key")),
        "federated_client_cert_path": str(Path(kit, "site.pem")),
    }
    with xgboost.collective.CommunicatorContext(
        dmlc_communicator="federated",
        federated_server_address=address,
        federated_world_size=int(sites),
        federated_rank=int(rank),
        **(tls if kit else {}),
    ):
        # Without the plugin, each site would quietly train alone.
        assert xgboost.collective.get_world_size() == int(sites)
        xgboost.collective.broadcast("boostyard:start", 0)
        rows = xgboost.QuantileDMatrix(x, y, nthread=1)
        params = {"objective": "binary:logistic", "eval_metric": ["logloss", "auc"], "nthread": 1}
        booster = xgboost.train(
            params, rows, int(rounds), evals=[(rows, "train")], verbose_eval=False
        )
        if int(rounds) > 0:
            xgboost.collective.broadcast("boostyard:finish", 0)
        probes = np.random.default_rng(SEED).normal(size=(200, 6))
        predictions = booster.inplace_predict(probes)
    print(*(f"p={value:.9g}" for value in predictions), sep="\n")


if __name__ == "__main__":
    if sys.argv[1] == "server":
        serve(*sys.argv[2:])
    else:
        train(*sys.argv[2:])

"""Trains stock XGBoost on three nodes, with code that also runs on Kubeflow Trainer.

Start a service with `./boostyard serve`, install `sdk/python`, and run this file. For Kubeflow,
import the same two names from `kubeflow.trainer`.
"""

from boostyard import CustomTrainer, TrainerClient


def train_one_shard(rows: int, rounds: int) -> None:
    # Only this function's text reaches the nodes, so it imports what it needs.
    import os

    import xgboost
    from sklearn.datasets import make_hastie_10_2
    from sklearn.metrics import accuracy_score
    from xgboost.collective import CommunicatorContext, get_rank
    from xgboost.tracker import RabitTracker

    node = int(os.environ["DMLC_TASK_ID"])
    nodes = int(os.environ["DMLC_NUM_WORKER"])
    port = int(os.environ["DMLC_TRACKER_PORT"])
    host = os.environ["DMLC_TRACKER_URI"]

    tracker = None
    if node == 0:
        tracker = RabitTracker(n_workers=nodes, host_ip=host, port=port)
        tracker.start()

    features, signs = make_hastie_10_2(n_samples=2 * rows, random_state=node)
    labels = signs > 0
    with CommunicatorContext(dmlc_tracker_uri=host, dmlc_tracker_port=port, dmlc_task_id=str(node)):
        shard = xgboost.QuantileDMatrix(features[:rows], labels[:rows])
        held_out = xgboost.QuantileDMatrix(features[rows:], labels[rows:], ref=shard)
        booster = xgboost.train(
            {"objective": "binary:logistic", "max_depth": 4},
            shard,
            rounds,
            evals=[(held_out, "held_out")],
            verbose_eval=10,
        )
        accuracy = accuracy_score(labels[rows:], booster.predict(held_out) > 0.5)
        print(f"node {node} of {nodes}: accuracy {accuracy:.3f}")
        if get_rank() == 0:
            booster.save_model("/workspace/xgboost_model.json")

    if tracker is not None:
        tracker.wait_for()


for runtime in TrainerClient().list_runtimes():
    print(runtime)

job = TrainerClient().train(
    runtime="xgboost-distributed",
    trainer=CustomTrainer(
        func=train_one_shard,
        func_args={"rows": 4000, "rounds": 40},
        num_nodes=3,
        resources_per_node={"cpu": 3},
    ),
)
TrainerClient().wait_for_job_status(name=job, status={"Running"})

steps = TrainerClient().get_job(name=job).steps
for step in steps:
    print(f"{step.name} is {step.status} on {step.device_count} x {step.device}")
for step in steps:
    for line in TrainerClient().get_job_logs(job, step=step.name, follow=True):
        print(f"[{step.name}] {line}")

print(job, "is", TrainerClient().wait_for_job_status(name=job, timeout=20).status)
TrainerClient().delete_job(job)

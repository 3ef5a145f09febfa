"""Names, versions and aliases. Most models are imported, which is quicker than training them."""

import datetime
import uuid

import numpy as np
import pandas as pd
import pytest
import xgboost
from numpy.testing import assert_array_equal
from sklearn.metrics import mean_absolute_error

import boostyard
from boostyard import ConflictError, NotFoundError, TrainerClient
from harness import Service

ROWS = pd.DataFrame({"a": np.arange(60.0) % 7, "b": np.arange(60.0) % 5}).eval("y = a * b")


def booster(rounds: int, features: tuple[str, ...] = ("a", "b")) -> xgboost.Booster:
    return xgboost.train({"nthread": 1}, xgboost.DMatrix(ROWS[list(features)], ROWS["y"]), rounds)


@pytest.fixture
def client(service: Service) -> TrainerClient:
    """Of a team of its own, so that lists hold only what the test has made."""
    return service.client_for(team=f"team-{uuid.uuid4().hex[:8]}", role="member")


def test_a_job_continues_a_version_and_registers_the_next(client: TrainerClient) -> None:
    first = client.import_model(booster(2), register="price")
    client.registry.set_alias("price@1", "champion")

    second = boostyard.train(
        {}, ROWS, "y", continue_from="price@champion", register="price", client=client
    )

    assert (first.versions, second.versions) == ({"price": 1}, {"price": 2})
    lineage = client.registry.get_version("price@latest").model.lineage
    assert (lineage.job, lineage.label) == (second.job, ["y"])
    assert (lineage.continued_from, lineage.continued_from_version) == (first.id, "price@1")
    assert lineage.dataset_hash == client.get_dataset(str(lineage.dataset)).content_hash
    assert [model.id for model in client.list_models(imported=False)] == [second.id]
    assert client.list_models(since=lineage.created_at + datetime.timedelta(seconds=1)) == []


def test_a_version_is_compared_promoted_and_rolled_back(client: TrainerClient) -> None:
    registry = client.registry
    weak, strong = (client.import_model(booster(rounds)) for rounds in (1, 9))
    versions = [registry.register(model, "price") for model in (weak, strong.id, weak)]
    assert [version.reference for version in versions] == ["price@1", "price@2", "price@1"]
    registry.set_alias(versions[0], "champion", expected_version=0)
    pinned = client.get_model("price@champion")

    old, new = registry.compare(["price@champion", strong], ROWS, "mae", label="y")
    assert (old.version, new.version, new.model) == ("price@1", None, strong.id)
    for result, model in [(old, weak), (new, strong)]:
        expected = mean_absolute_error(ROWS["y"], model.predict(ROWS))
        assert result.scores == {"mae": pytest.approx(expected, 1e-5)}
    assert client.list_datasets() == []

    with pytest.raises(ConflictError, match="no earlier version"):
        registry.roll_back("price", "champion")
    with pytest.raises(ConflictError) as refusal:
        registry.set_alias("price@2", "champion", expected_version=2)
    assert refusal.value.code == "alias_changed"
    promotion = registry.set_alias("price@latest", "champion", expected_version=1)
    assert client.get_model("price@champion").id == strong.id
    assert_array_equal(pinned.predict(ROWS), weak.predict(ROWS))

    undoing = registry.roll_back("price", "champion")
    assert (undoing.from_version, undoing.to_version, undoing.changed_by) == (2, 1, "test")
    assert registry.list_alias_changes("price")[:2] == [undoing, promotion]
    assert [version.aliases for version in registry.list_versions("price")] == [[], ["champion"]]


def test_aliases_guard_their_callers(client: TrainerClient) -> None:
    registry = client.registry
    client.import_model(booster(1, ("a",)), register="price")
    client.import_model(booster(1), register="price")
    registry.set_alias("price@1", "champion")

    with pytest.raises(ConflictError, match="'b'"):
        registry.set_alias("price@2", "champion")
    assert registry.set_alias("price@2", "champion", force=True).forced
    with pytest.raises(ConflictError, match="champion"):
        client.delete_model("price@2")
    with pytest.raises(ConflictError):
        registry.delete_alias("price", "champion", expected_version=1)

    registry.delete_alias("price", "champion")
    client.delete_model("price@2")
    with pytest.raises(NotFoundError):
        client.get_model("price@2")
    with pytest.raises(ValueError, match="names no version"):
        registry.get_version("price")
    assert registry.get_name("price").version_count == 1


def test_names_are_described_and_found(client: TrainerClient) -> None:
    registry = client.registry
    model = client.import_model(booster(1), register="price")
    again = client.import_model(booster(1))
    assert again.id == model.id and again.already_stored
    registry.register("price@1", "demand", description="As the price", tags={"by": "me"})

    registry.update_name("price", description="Of a basket", tags={"stage": "live", "old": "x"})
    price = registry.update_name("price", tags={"old": None})
    version = registry.update_version("demand@latest", tags={"checked": "yes"})

    assert (price.description, price.tags) == ("Of a basket", {"stage": "live"})
    assert (version.description, version.tags) == ("As the price", {"by": "me", "checked": "yes"})
    assert [each.name for each in registry.list_names(sort="name")] == ["demand", "price"]
    for query in ({"search": "BASKET"}, {"tags": {"stage": "live"}}, {"tags": {"stage": None}}):
        assert registry.list_names(**query) == [price]
    assert registry.list_names(alias="champion") == []
    assert [each.versions for each in client.list_models(registered=True)] == [
        {"demand": 1, "price": 1}
    ]

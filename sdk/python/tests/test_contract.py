"""Holds the package to the OpenAPI document, so that a new field cannot be forgotten here."""

import dataclasses
import uuid
from pathlib import Path

import pytest
import yaml

import boostyard
from boostyard import CommandTrainer, CustomTrainer, HistConfig
from boostyard._hist_config import TrainKeywords
from boostyard._http import Transport
from boostyard._scoring_spec import ScoringKeywords

DOCUMENT = Path(__file__).parents[3] / "openapi" / "boostyard.yaml"
SCHEMAS = yaml.safe_load(DOCUMENT.read_text())["components"]["schemas"]


def fields_of(schema):
    return set(SCHEMAS[schema]["properties"])


class SubmittedError(Exception):
    pass


def test_every_field_of_a_job_is_a_keyword_that_reaches_the_spec(client, monkeypatch):
    def post(self, path, body, key):
        raise SubmittedError(body)

    monkeypatch.setattr(Transport, "post", post)
    keywords = dict.fromkeys(TrainKeywords.__annotations__, "x") | {
        "evals": {"valid": "x"},
        "resources_per_node": {"cpu": 1},
        "tags": {"x": "x"},
        "read_options": None,
        "space": {"eta": [1]},
        "deadline_seconds": 1,
    }

    with pytest.raises(SubmittedError) as submitted:
        boostyard.train({"eta": 1}, "x", "y", client=client, **keywords)

    (spec,) = submitted.value.args
    assert {name for name, value in spec.items() if value} == fields_of("JobSpec") - {
        "code",
        "scoring",
    }
    assert {name for name, value in spec["data"].items() if value} == fields_of("JobData")
    assert set(spec["search"]) == fields_of("JobSearch")


def test_every_field_of_scoring_is_a_keyword_that_reaches_the_spec(client, monkeypatch):
    def post(self, path, body, key):
        raise SubmittedError(body)

    monkeypatch.setattr(Transport, "post", post)
    monkeypatch.setattr(Transport, "get", lambda self, route: {})
    keywords = dict.fromkeys(ScoringKeywords.__annotations__, "x")
    keywords |= {"resources_per_node": None, "read_options": None}

    with pytest.raises(SubmittedError) as submitted:
        client.score("churn@1", str(uuid.uuid4()), **keywords)

    (spec,) = submitted.value.args
    assert {name for name, value in spec["scoring"].items() if value} == fields_of("JobScoring")


def test_train_takes_every_field_of_a_config_and_nothing_unknown():
    fields = {field.name for field in dataclasses.fields(HistConfig)}
    assert fields - set(TrainKeywords.__annotations__) == {"data", "label", "params"}
    with pytest.raises(TypeError, match="unexpected keyword argument 'num_rounds'"):
        boostyard.train({}, "x", "y", num_rounds=3)


def test_the_trainers_have_every_field_of_code():
    fields = {
        field.name for kind in (CustomTrainer, CommandTrainer) for field in dataclasses.fields(kind)
    }
    # Both come from `func`.
    assert fields_of("JobCode") - fields == {"source", "function"}


def test_a_refusal_names_its_field(client):
    with pytest.raises(boostyard.InvalidRequestError) as refusal:
        boostyard.train({"eta": -1}, {"x": [1, 2], "y": [3, 4]}, "y", client=client)
    assert (refusal.value.code, refusal.value.field) == ("invalid_parameter", "eta")

package dev.boostyard.store.models;

import dev.boostyard.store.TeamRepository;

public interface ModelRepository extends TeamRepository<ModelEntity> {}

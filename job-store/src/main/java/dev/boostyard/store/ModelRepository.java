package dev.boostyard.store;

public interface ModelRepository extends TeamRepository<ModelEntity> {}

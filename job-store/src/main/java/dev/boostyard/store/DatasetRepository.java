package dev.boostyard.store;

public interface DatasetRepository extends TeamRepository<DatasetEntity> {}

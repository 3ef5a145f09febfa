-- A dataset's index is a cache: one of another version is made again from the dataset's files.
alter table datasets add column scan_version integer default 1 not null;

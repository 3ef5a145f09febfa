alter table allowed_sources add column writable boolean default false not null;

-- How far a job that scores has come.
alter table jobs add column scored_json varchar;

-- The finished parts of jobs that score. Files that the service holds are in artifacts, at rank -1.
create table output_parts (
    job_id       uuid not null references jobs (id) on delete cascade,
    part_number  integer not null,
    -- The attempt that finished it.
    attempt      integer not null,
    name         varchar not null,
    row_count    bigint not null,
    file_size    bigint not null,
    file_hash    varchar not null,
    primary key (job_id, part_number)
);

-- Where jobs stage their parts. A row stays, even past its job's deletion, until whatever the job has
-- left staged is deleted.
create table destinations (
    job_id    uuid primary key,
    team      varchar not null,
    location  varchar not null,
    -- The location until the job ends, so that no two unfinished jobs have the same.
    claimed   varchar unique,
    ended_at  timestamp(6) with time zone
);

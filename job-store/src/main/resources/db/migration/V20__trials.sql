-- How far a search has come, with its best trial.
alter table jobs add column trials_json varchar;

create table trials (
    job_id        uuid not null references jobs (id) on delete cascade,
    trial_number  integer not null,
    -- The attempt that ended it.
    attempt       integer not null,
    trial_json    varchar not null,
    primary key (job_id, trial_number)
);

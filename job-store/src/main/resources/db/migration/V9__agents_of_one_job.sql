alter table jobs add column agent_source varchar default 'SHARED' not null;
-- What keeps the agents that the service starts for the job from joining.
alter table jobs add column agents_trouble varchar;

-- Set for the agents of one job. Neither is a foreign key: both outlive a deleted job for a moment.
alter table tokens add column job_id uuid;
create index tokens_by_job on tokens (job_id);
alter table agents add column job_id uuid;

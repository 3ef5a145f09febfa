-- A site is valid for as long as its token is.
create table sites (
    name         varchar primary key,
    token_id     uuid not null references tokens (id),
    certificate  varchar not null
);

-- One row, made when the first site is added. It signs the certificates of sites and relays.
create table site_authority (
    id           integer primary key,
    certificate  varchar not null,
    private_key  varchar not null
);

-- Of a federated job: its sites by rank, the place of the relay among its steps, and the sites
-- that have called the current attempt's relay.
alter table jobs add column sites varchar default '' not null;
alter table jobs add column relay_rank integer;
alter table jobs add column joined_sites varchar default '' not null;

alter table agents add column runs_relays boolean default false not null;

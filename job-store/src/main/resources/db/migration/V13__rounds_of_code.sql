-- The round that users' code named in a report. For code, round_number counts the reports.
alter table metrics add column named_round integer;

-- Whether the attempt's code numbers its rounds from 0.
alter table jobs add column rounds_from_zero boolean default false not null;

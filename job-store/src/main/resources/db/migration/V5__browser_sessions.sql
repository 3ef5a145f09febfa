-- A signed-in browser, which acts with its token's rights. Secrets are stored as SHA-256 hashes.
create table browser_sessions (
    hash        varchar primary key,
    csrf_hash   varchar not null,
    token_hash  varchar not null references tokens (hash),
    expires_at  timestamp(6) with time zone not null
);

-- A link's row goes when the link is used.
create table sign_in_links (
    hash        varchar primary key,
    token_hash  varchar not null references tokens (hash),
    expires_at  timestamp(6) with time zone not null
);

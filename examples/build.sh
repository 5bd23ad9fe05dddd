#!/bin/sh
# A pretend build for `--run`. It fails with Postgres when TLS is off.
if [ "$INDUCE_DB" = pg ] && [ "$INDUCE_TLS" = off ]; then
    exit 1
fi

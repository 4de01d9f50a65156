#!/bin/sh
# A whole producer: one XADD. With the field `wait`, the answer is also put where BLPOP finds it.
# Usage: produce.sh REQUEST.json
set -eu
url=${DEEMSTER_REDIS_URL:-redis://127.0.0.1:6379}
prefix=${DEEMSTER_PREFIX:-evaluation}

id=$(redis-cli -u "$url" --raw -x XADD "$prefix.requests.judge" '*' wait 1 data <"$1")
redis-cli -u "$url" --raw BLPOP "$prefix.answers.judge.$id" 30 | grep '^{'

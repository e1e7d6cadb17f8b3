# The base image comes for amd64 and arm64, and has Go, gcc, git and make.
FROM golang:1.26-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        less lsof make netcat-openbsd procps redis-server redis-tools strace \
    && rm -rf /var/lib/apt/lists/*

# A login shell resets PATH, so Go gets links in a place that stays on it. The
# course is mounted from outside, and git would distrust its owner.
RUN ln -s /usr/local/go/bin/go /usr/local/go/bin/gofmt /usr/local/bin/ \
    && git config --system safe.directory '*' \
    && useradd --create-home --shell /bin/bash learner

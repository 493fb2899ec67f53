# Only `web` publishes a port: the database and the broker are reached only from these containers.
name: revsum

x-revsum: &revsum
  build: .
  # Any other setting goes in .env: each REVSUM_* variable, and OMP_NUM_THREADS.
  env_file:
    - path: .env
      required: false
  environment:
    REVSUM_DATABASE_URL: postgresql://revsum@postgres/revsum
    REVSUM_BROKER_URL: redis://redis:6379/0
    # Outside the URL, a password needs no escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  volumes:
    - models:/models
  init: true

x-after-migration: &after-migration
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-worker: &worker
  <<: [*revsum, *after-migration]
  command: [worker]
  restart: unless-stopped
  stop_grace_period: 45s
  healthcheck:
    test: [CMD, revsum, status, --check-host]
    interval: 30s
    timeout: 20s
    start_period: 60s

services:
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: revsum
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      # Over TCP: the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=revsum]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    # It holds only wake-ups, which the workers' sweep replaces.
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  migrate:
    <<: *revsum
    command: [db, upgrade]
    depends_on:
      postgres:
        condition: service_healthy

  # It stops with a message unless .env sets REVSUM_API_TOKEN.
  web:
    <<: [*revsum, *after-migration]
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${WEB_ADDRESS:-127.0.0.1:8000}:8000
    volumes: []
    restart: unless-stopped
    stop_grace_period: 15s
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      timeout: 15s
      start_period: 30s

  worker:
    <<: *worker

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build:
      context: .
      args:
        TORCH_INDEX: https://pypi.org/simple
    command: [worker, --device, cuda]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              device_ids: ["${GPU_ID:-0}"]
              capabilities: [gpu]

  # docker compose run --rm cli status
  cli:
    <<: [*revsum, *after-migration]
    profiles: [cli]
    command: [status]

volumes:
  models:
  postgres:

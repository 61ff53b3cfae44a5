# Countersign with PostgreSQL. Put POSTGRES_PASSWORD and any settings in a file named .env, then run: docker compose up
name: countersign

x-password: &password ${POSTGRES_PASSWORD:?put a long random password in .env}

services:
  countersign:
    build: .
    env_file:
      - { path: .env, required: false }
    environment:
      COUNTERSIGN_URL: ${COUNTERSIGN_URL:-http://localhost:3000}
      # A proxy on this machine reaches the container from the network's gateway.
      COUNTERSIGN_TRUSTED_PROXIES: ${COUNTERSIGN_TRUSTED_PROXIES:-10.213.47.1/32}
      DATABASE_URL: postgresql://countersign@database/countersign
      # Apart from the address, so that no character in it needs escaping.
      PGPASSWORD: *password
    ports:
      # This machine only. To serve others, put a proxy with TLS in front and set COUNTERSIGN_URL to its address.
      - 127.0.0.1:3000:3000
    volumes:
      - keys:/data
      - state:/state
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17-bookworm
    user: postgres
    environment:
      POSTGRES_USER: countersign
      POSTGRES_INITDB_ARGS: --encoding=UTF8
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    healthcheck:
      # Over TCP, which the temporary server of a first start does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, countersign]
      interval: 2s
      retries: 30

networks:
  default:
    ipam:
      config:
        - { subnet: 10.213.47.0/28, gateway: 10.213.47.1 }

volumes:
  keys:
  state:
  database:

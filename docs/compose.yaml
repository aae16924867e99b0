# A server for `recall push`, reachable from this machine only. See scaling.md.
services:
  postgres:
    image: pgvector/pgvector:pg18
    command: postgres -c shared_buffers=1GB -c max_wal_size=4GB
    environment:
      POSTGRES_USER: recall
      POSTGRES_PASSWORD: ${PGPASSWORD:?set PGPASSWORD to a password of your choice}
    ports:
      - 127.0.0.1:5432:5432
    shm_size: 1gb
    volumes:
      - data:/var/lib/postgresql
    restart: unless-stopped

volumes:
  data:

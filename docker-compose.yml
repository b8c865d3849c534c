# Redis, two nodes, and Caddy in front. See docs/guides/deployment.md.
#
# docker compose up                                       play at http://localhost:8765
# CUBEMATCH_HOST=0.0.0.0 docker compose up                let other machines in too
# CUBEMATCH_DOMAIN=play.example.org docker compose up     HTTPS, on ports 80 and 443

x-service: &service
  restart: unless-stopped
  ulimits:
    nofile: 100000
  logging:
    driver: local # It rotates its files, which the default driver does not.

x-node: &node
  <<: *service
  build: .
  env_file:
    - path: deploy/settings.env # Your own limits and lifetimes, if you have any.
      required: false
  environment:
    CUBEMATCH_REDIS: redis://redis:6379
    CUBEMATCH_TRUSTED_PROXY: &caddy-address ${CUBEMATCH_SUBNET:-172.29.87}.10
    # The nodes publish no port, so only a container on this network can read these.
    CUBEMATCH_METRICS_HOST: 0.0.0.0
    CUBEMATCH_METRICS_PORT: 9765
  depends_on:
    redis:
      condition: service_healthy
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - |
        import http.client, os
        node = http.client.HTTPConnection("127.0.0.1", int(os.environ["CUBEMATCH_PORT"]))
        node.request("GET", "/readyz")
        raise SystemExit(node.getresponse().status != 200)
    interval: 5s
    timeout: 5s
    start_period: 15s

services:
  caddy:
    <<: *service
    extends:
      file: deploy/caddy.yml
      service: http${CUBEMATCH_DOMAIN:+s}
    image: caddy:2-alpine
    environment:
      CUBEMATCH_NODES: node1:8765 node2:8765
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      clients:
      default:
        ipv4_address: *caddy-address
    depends_on:
      node1:
        condition: service_healthy
      node2:
        condition: service_healthy
    healthcheck:
      interval: 5s
      timeout: 5s

  node1: *node
  node2: *node

  redis:
    <<: *service
    image: redis:8-alpine
    # A move is on the disk before either player hears of it.
    command: ["redis-server", "--appendonly", "yes", "--appendfsync", "always", "--save", ""]
    volumes:
      - games:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 2s
      timeout: 2s
      retries: 30

networks:
  # Caddy's ports are published through this network: Docker prefers one with IPv6, and then the
  # first by name. Without IPv6 here, Docker would relay all players on IPv6 from one address.
  clients:
    enable_ipv6: ${CUBEMATCH_IPV6:-true}
    ipam:
      config:
        - subnet: ${CUBEMATCH_IPV6_SUBNET:-fd5c:8be3:a7c4::/64}

  # IPv4 only, so that Caddy reaches the nodes from the one address that they trust.
  default:
    ipam:
      config:
        # Caddy's address is fixed, outside the range that is handed out, so that the nodes can
        # trust it alone.
        - subnet: ${CUBEMATCH_SUBNET:-172.29.87}.0/24
          ip_range: ${CUBEMATCH_SUBNET:-172.29.87}.128/25

volumes:
  certificates:
  games:

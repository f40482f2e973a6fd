# Writes the same objects in their clean form, for comparison.
tidy: false

controller:
  # A map, which is written as YAML, or as JSON with proxyConfigAsJson.
  proxyConfig:
    concurrency: 2
    proxyMetadata:
      ISTIO_META_DNS_CAPTURE: "true"
  proxyConfigAsJson: false
  preStop: [/bin/sh, -c, sleep 3]
  version: 2

migrate:
  command: [/migrate]

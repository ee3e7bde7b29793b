ARG BASE_IMAGE={{ base_image }}
{% if from_source %}
ARG RUST_IMAGE={{ rust_image }}
FROM ${RUST_IMAGE} AS build
COPY source /source
RUN cargo install --locked --path /source --root /built
FROM ${BASE_IMAGE}
COPY --from=build /built/bin/proofmark /usr/local/bin/
{% else %}
FROM ${BASE_IMAGE}
COPY proofmark /usr/local/bin/
{% endif %}
RUN proofmark --version || (echo "This image cannot run the gateway. Export again with --gateway-from-source." >&2; exit 1)
CMD ["proofmark", "gateway", "--compose"]

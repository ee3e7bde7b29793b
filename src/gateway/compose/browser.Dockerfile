ARG BASE_IMAGE={{ base_image }}
FROM ${BASE_IMAGE}
RUN test -x /usr/lib/chromium/chromium || (apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends chromium \
    && rm -r /var/lib/apt/lists)
ENV HOME=/tmp LANG=C.UTF-8 PYTHONPATH=/opt/guest PYTHONDONTWRITEBYTECODE=1
CMD ["python3", "-m", "sandbox_guest.browser"]

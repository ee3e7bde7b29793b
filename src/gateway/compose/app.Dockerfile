ARG BASE_IMAGE={{ base_image }}
{% if conda %}
ARG CONDA_IMAGE={{ conda_image }}
FROM ${CONDA_IMAGE} AS conda
{% endif %}
FROM ${BASE_IMAGE}
{% if conda %}
COPY --from=conda /bin/micromamba /usr/local/bin/
{# The downloads would double the layer. #}
RUN {{ (["sh", "-c", 'micromamba "$@" && rm -r /tmp/conda', "sh"] + conda_create + ["--root-prefix", "/tmp/conda", "--prefix", prefix, "--"] + conda) | exec }}
{% if has_own_python %}
ENV PATH={{ prefix }}/bin:$PATH
{% else %}
ENV PATH=$PATH:{{ prefix }}/bin
{% endif %}
{% endif %}
{% set pip_install = ["python3", "-m", "pip", "install", "--no-cache-dir", "--no-deps", "--only-binary=:all:"] %}
{% if pip and hashes_file %}
COPY {{ packages_folder }}/{{ hashes_file }} /
RUN {{ (pip_install + ["--require-hashes", "--requirement", "/" ~ hashes_file]) | exec }}
{% elif pip %}
RUN {{ (pip_install + ["--"] + pip) | exec }}
{% endif %}
{% if install %}
WORKDIR /
COPY {{ packages_folder }}/ /
RUN {{ install | exec }}
{% endif %}
ENV DATA_DIR=/data HOME=/tmp LANG=C.UTF-8 PYTHONPATH=/opt/guest PYTHONDONTWRITEBYTECODE=1
WORKDIR /app
COPY . /app
{% if build %}
RUN mkdir /build
RUN {{ build | exec }}
{% endif %}
CMD ["python3", "-m", "sandbox_guest.supervisor"]

# The image for conf/kubernetes.conf: docker build -t YOUR_IMAGE .
# Spark's own image has Java and the entry point that Kubernetes calls. uv adds Python, in a version that mdsum supports.
ARG SPARK_VERSION=4.3.0
FROM apache/spark:${SPARK_VERSION}
ARG SPARK_VERSION
# For GPUs, one of PyTorch's CUDA builds, such as cu128.
ARG TORCH=cpu

USER root
COPY --from=astral/uv:latest /uv /usr/local/bin/uv
COPY . /opt/mdsum
RUN UV_PYTHON_INSTALL_DIR=/opt/python uv venv --managed-python --python 3.12 /opt/venv \
    && uv pip install --python /opt/venv --no-cache --compile-bytecode --torch-backend "$TORCH" \
        /opt/mdsum "pyspark==$SPARK_VERSION"

# Without a warm cache, each worker compiles for half a minute. Numba keeps one for each kind of processor, so it is
# told to compile for any, and it reads a cache only from a folder that it could also write.
ENV PATH=/opt/venv/bin:$PATH XDG_CACHE_HOME=/tmp/cache NUMBA_CACHE_DIR=/opt/numba NUMBA_CPU_NAME=generic
RUN python -m mdsum_spark.api.warm_up && chmod -R a+rwX /opt/numba && rm -rf /tmp/cache

USER spark

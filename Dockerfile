FROM python:3.11.14-slim-bookworm AS base
ENV PATH=/opt/unslang/bin:$PATH PYTHONUNBUFFERED=1

FROM base AS build
# Extras of the distribution, such as librdkafka,registry,msk.
ARG EXTRAS=""
COPY . /src
RUN python -m venv /opt/unslang \
    && /opt/unslang/bin/pip install --no-cache-dir --only-binary :all: \
        --constraint /src/constraints.txt "/src${EXTRAS:+[$EXTRAS]}"

FROM base AS runtime
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin unslang \
    && install -d -o 10001 -g 10001 /var/lib/unslang /etc/unslang/credentials
COPY --from=build /opt/unslang /opt/unslang
ENV UNSLANG_METRICS_HOST=0.0.0.0 UNSLANG_HOST=0.0.0.0 UNSLANG_STORE=/var/lib/unslang/unslang.db
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/unslang
EXPOSE 8080 9108
ENTRYPOINT ["unslang"]
CMD ["run"]

FROM build AS build-demo
RUN /opt/unslang/bin/pip install --no-cache-dir --constraint /src/constraints.txt vaderSentiment

FROM runtime AS demo
COPY --from=build-demo /opt/unslang /opt/unslang

# The last stage is what a plain `docker build` gives.
FROM runtime

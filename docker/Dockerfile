FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv && uv venv /opt/readtrace
WORKDIR /source
COPY . .
RUN uv pip install --no-cache --compile-bytecode --python /opt/readtrace --constraints requirements.lock .

FROM python:3.12-slim
RUN useradd --system --uid 10001 --home-dir /data readtrace && install -d -o readtrace -m 700 /data
COPY --from=build /opt/readtrace /opt/readtrace
ENV PATH=/opt/readtrace/bin:$PATH READTRACE_HOME=/data NUMBA_CACHE_DIR=/data/compiled
USER readtrace
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["readtrace"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]

FROM python:3.13-slim AS build
RUN python -m venv /opt/cubematch
COPY . /src
RUN /opt/cubematch/bin/pip install --no-cache-dir "/src[push]"

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home cubematch && install -d -o cubematch -g cubematch /data
COPY --from=build /opt/cubematch /opt/cubematch
# A number, so that an orchestrator can tell that it is not root.
USER 10001

# The image holds no Redis. Set CUBEMATCH_REDIS, or mount a volume at /data for the saved games.
ENV PATH=/opt/cubematch/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    CUBEMATCH_HOST=0.0.0.0 \
    CUBEMATCH_PORT=8765 \
    CUBEMATCH_DATA=/data
EXPOSE 8765

HEALTHCHECK --interval=10s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import os, http.client as http; link = http.HTTPConnection('127.0.0.1', int(os.environ['CUBEMATCH_PORT'])); link.request('GET', '/healthz'); raise SystemExit(link.getresponse().status != 200)"]
ENTRYPOINT ["cubematch-server"]

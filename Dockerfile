FROM python:3.11-slim-bookworm AS build

# The CPU build of torch is several gigabytes smaller. For a GPU: https://pypi.org/simple
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=/source/constraints.txt PATH=/opt/revsum/bin:$PATH
RUN python -m venv /opt/revsum
COPY constraints.txt /source/
RUN pip install --no-deps --index-url "$TORCH_INDEX" torch
COPY . /source
RUN pip install /source


FROM python:3.11-slim-bookworm

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home revsum && install -d -o revsum -g revsum /models
COPY --from=build /opt/revsum /opt/revsum
ENV PATH=/opt/revsum/bin:$PATH HF_HOME=/models PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/revsum
EXPOSE 8000
ENTRYPOINT ["revsum"]
CMD ["worker"]

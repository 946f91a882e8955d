FROM python:3.12-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install -r requirements.txt
COPY . .
RUN cd warehouse && dbt parse
CMD ["dagster", "code-server", "start", "-h", "0.0.0.0", "-p", "4000", "-m", "shop.definitions"]

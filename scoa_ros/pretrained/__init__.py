"""Pretrained networks: fetched once, converted to int8 and run with OpenVINO."""

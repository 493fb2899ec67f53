"""Alerts and trends."""

from fastapi import APIRouter

router = APIRouter()

"""The Alerts page."""

from fastapi import APIRouter

router = APIRouter()

"""History, pins and the shop's edits."""

from fastapi import APIRouter

router = APIRouter()

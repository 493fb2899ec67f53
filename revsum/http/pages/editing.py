"""The product page's forms."""

from fastapi import APIRouter

router = APIRouter()

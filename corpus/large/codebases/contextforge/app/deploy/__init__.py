"""The Larkfield installation of ContextForge."""

class ServiceError(Exception):
    """Something that the caller should be told, with the status to answer with."""

    def __init__(self, message: str, status: int = 422) -> None:
        super().__init__(message)
        self.status = status

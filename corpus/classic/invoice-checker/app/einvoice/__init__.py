"""A public service that checks UBL invoices before they are sent."""

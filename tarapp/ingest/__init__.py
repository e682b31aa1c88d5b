"""Turns a client's files into families of documents."""

"""Ruta projects as Java tools keep them: Workbench and Maven folders, and engine descriptors."""

from cas_ruta.projects.opening import OpenedProject, open_project, top_scripts

__all__ = ["OpenedProject", "open_project", "top_scripts"]

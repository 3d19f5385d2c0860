"""What every picture needs: a figure that saves itself, fonts, and labels that keep apart.

Importing any module here loads matplotlib.
"""

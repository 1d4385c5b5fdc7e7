"""Worksheets as homework: filled in on screen, handed in as small files, and marked for a whole class.

    class_list ─▶ assignment ─▶ hand_out ─▶ answer_file ─▶ collecting ─▶ gradebook, feedback

`boxes` says how each answer follows from the earlier ones. `follow_through` marks by it, `form` lays it
out, and `moodle` turns it into questions.
"""

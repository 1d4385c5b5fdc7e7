"""Worksheets as homework: filled in on screen, handed in as small files, and marked for a whole class.

    class_list ─▶ assignment ─▶ hand_out ─▶ answer_file ─▶ collecting ─▶ gradebook, feedback

Each answer is a box with a rule that says how it follows from the earlier ones. `xgboost_boxes` and
`adaboost_boxes` have the rules, and `answer_key` works them out. `follow_through` marks by them, `form` lays
the boxes out, and `moodle` turns them into questions.
"""

# %% welcome
import numpy as np
import pandas as pd
import xgboost

import xgb_core
import xgb_viz
from xgb_course.lab import Lab

check = Lab("en").check

# %% table
X = np.array([[30.0], [45.0], [60.0], [80.0], [100.0], [120.0]])
y = np.array([400.0, 500.0, 600.0, 1000.0, 1100.0, 1200.0])

margin = np.full(len(y), y.mean())
print(margin)
print(y - margin)


# %% gradients
def squared_error_gradients(y, margin):
    # solution
    g = margin - y
    h = np.ones(len(y))
    return g, h


check(squared_error_gradients)


# %% leaf_weight
def leaf_weight(G, H, reg_lambda):
    # solution
    return -G / (H + reg_lambda)


check(leaf_weight)


# %% gain
def gain(G_left, H_left, G_right, H_right, reg_lambda):
    # solution
    left = G_left**2 / (H_left + reg_lambda)
    right = G_right**2 / (H_right + reg_lambda)
    parent = (G_left + G_right) ** 2 / (H_left + H_right + reg_lambda)
    return left + right - parent


check(gain)


# %% best_split
def best_split(X, g, h, reg_lambda):
    # solution
    G, H = g.sum(), h.sum()
    best, best_gain = None, 1e-6
    for feature in range(X.shape[1]):
        order = np.argsort(X[:, feature])
        values = X[order, feature]
        G_left, H_left = 0.0, 0.0
        for i in range(len(order) - 1):
            G_left += g[order[i]]
            H_left += h[order[i]]
            if values[i] == values[i + 1]:
                continue
            this_gain = gain(G_left, H_left, G - G_left, H - H_left, reg_lambda)
            if this_gain > best_gain:
                best = (feature, (values[i] + values[i + 1]) / 2)
                best_gain = this_gain
    return best


check(best_split)

# %% first_split
g, h = squared_error_gradients(y, margin)
feature, threshold = best_split(X, g, h, reg_lambda=1)
print(threshold)


# %% grow_tree
def grow_tree(X, g, h, max_depth, reg_lambda):
    # solution
    split = best_split(X, g, h, reg_lambda) if max_depth > 0 else None
    if split is None:
        return {"weight": leaf_weight(g.sum(), h.sum(), reg_lambda)}
    feature, threshold = split
    left = X[:, feature] < threshold
    right = ~left
    return {
        "feature": feature,
        "threshold": threshold,
        "left": grow_tree(X[left], g[left], h[left], max_depth - 1, reg_lambda),
        "right": grow_tree(X[right], g[right], h[right], max_depth - 1, reg_lambda),
    }


check(grow_tree)


# %% print_tree
def print_tree(tree, names, eta=1, indent=""):
    if "weight" in tree:
        print(f"{indent}leaf={eta * tree['weight']:.6g}")
    else:
        print(f"{indent}[{names[tree['feature']]}<{tree['threshold']:.6g}]")
        print_tree(tree["left"], names, eta, indent + "\t")
        print_tree(tree["right"], names, eta, indent + "\t")


print_tree(grow_tree(X, g, h, max_depth=2, reg_lambda=0), ["area"])

# %% watch
flats = pd.DataFrame({"area": X[:, 0], "rent": y})
trace = xgb_core.fit(flats[["area"]], flats["rent"], n_estimators=3, max_depth=2, reg_lambda=0)
xgb_viz.show(trace, language="en")


# %% predict_row
def predict_row(tree, row):
    # solution
    while "weight" not in tree:
        goes_left = row[tree["feature"]] < tree["threshold"]
        tree = tree["left"] if goes_left else tree["right"]
    return tree["weight"]


check(predict_row)


# %% boost
def boost(X, y, gradients, base_margin, rounds, eta, max_depth, reg_lambda):
    # solution
    margin = np.full(len(y), float(base_margin))
    trees = []
    for _ in range(rounds):
        g, h = gradients(y, margin)
        tree = grow_tree(X, g, h, max_depth, reg_lambda)
        margin = margin + eta * np.array([predict_row(tree, row) for row in X])
        trees.append(tree)
    return trees


check(boost)


# %% predict
def predict(X, trees, base_margin, eta):
    return np.array([base_margin + eta * sum(predict_row(tree, row) for tree in trees) for row in X])


trees = boost(X, y, squared_error_gradients, y.mean(), rounds=20, eta=0.3, max_depth=2, reg_lambda=1)
for count in (0, 1, 2, 5, 20):
    print(count, predict(X, trees[:count], y.mean(), eta=0.3).round(), sep="\t")
print("y", y, sep="\t")

# %% library
table, target = xgb_core.load_dataset("diabetes")
table = table.astype(float)
X, y = table.to_numpy(), target.to_numpy(float)
settings = {"eta": 0.3, "max_depth": 2, "reg_lambda": 1}
no_extras = {"tree_method": "exact", "min_child_weight": 0}

trees = boost(X, y, squared_error_gradients, y.mean(), rounds=10, **settings)
booster = xgboost.train(settings | no_extras, xgboost.DMatrix(table, y), num_boost_round=10)

print_tree(trees[-1], table.columns, eta=0.3)
print()
print(booster.get_dump()[-1])

# %% same_predictions
difference = predict(X, trees, y.mean(), eta=0.3) - booster.predict(xgboost.DMatrix(table))
print(abs(difference).max())


# %% logistic
def logistic_gradients(y, margin):
    # solution
    p = 1 / (1 + np.exp(-margin))
    return p - y, p * (1 - p)


check(logistic_gradients)

# %% classify
label = (y > 200).astype(float)
logistic = {"objective": "binary:logistic", "base_score": 0.5}

trees = boost(X, label, logistic_gradients, 0.0, rounds=10, **settings)
booster = xgboost.train(settings | no_extras | logistic, xgboost.DMatrix(table, label), num_boost_round=10)

probability = 1 / (1 + np.exp(-predict(X, trees, 0.0, eta=0.3)))
print(abs(probability - booster.predict(xgboost.DMatrix(table))).max())

# %% look_inside
trace = xgb_core.fit(table, target, n_estimators=10, **settings, **no_extras)
xgb_viz.show(trace, language="en")

# %% farewell

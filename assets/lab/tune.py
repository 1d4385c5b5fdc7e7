# %% welcome
import numpy as np
from xgboost import XGBRegressor

import xgb_core
import xgb_viz
from xgb_course.lab import Lab, bike_tables

check = Lab("en").check

(X, y), (X_validation, y_validation), (X_test, y_test) = bike_tables()
X.assign(bikes=y).head()


# %% rmse
def rmse(y, prediction):
    # solution
    return np.sqrt(np.mean((y - prediction) ** 2))


check(rmse)

# %% overfit
bold_settings = {"n_estimators": 100, "max_depth": 10, "learning_rate": 0.5}
model = XGBRegressor(**bold_settings)
model.fit(X, y, eval_set=[(X_validation, y_validation)], verbose=False)
print(round(rmse(y, model.predict(X)), 1), round(rmse(y_validation, model.predict(X_validation)), 1))

# %% curves
trace = xgb_core.fit(X, y, eval_set=[(X_validation, y_validation)], tree_method="hist", **bold_settings)
xgb_viz.plot_curves(trace, language="en")


# %% best_rounds
def best_rounds(curve):
    # solution
    return np.argmin(curve) + 1


check(best_rounds)

# %%
curve = np.array(model.evals_result()["validation_0"]["rmse"])
print(best_rounds(curve), curve.min().round(1))


# %% tuned_settings
def tuned_settings():
    # solution
    return {
        "n_estimators": 150,
        "learning_rate": 0.1,
        "max_depth": 5,
        "min_child_weight": 3,
        "reg_lambda": 10,
    }


check(tuned_settings)

# %% test
model = XGBRegressor(**tuned_settings()).fit(X, y)
print(round(rmse(y_test, model.predict(X_test)), 1))

# %% contributions
row = X.iloc[[0]]
contributions = xgb_core.load_model(model).contributions(row)[0]
for name, value, contribution in zip(X.columns, row.iloc[0], contributions[:-1], strict=True):
    print(f"{name} = {value:g}".ljust(20), f"{contribution:+.1f}")
print(contributions[-1].round(1), contributions.sum().round(1), model.predict(row)[0].round(1))


# %% strongest_feature
def strongest_feature(contributions):
    # solution
    return np.argmax(np.abs(contributions[:-1]))


check(strongest_feature)

# %%
print(X.columns[strongest_feature(contributions)])

# %% beeswarm
trace = xgb_core.fit(X, y, tree_method="hist", **tuned_settings())
xgb_viz.plot_beeswarm(trace, language="en")

# %% farewell

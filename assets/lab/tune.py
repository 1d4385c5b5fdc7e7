# %% welcome
import warnings

import numpy as np
from xgboost import XGBRegressor

import xgb_core
import xgb_viz
from xgb_course.lab import Lab, bike_tables

check = Lab("en").check
warnings.simplefilter("ignore", xgb_core.Notice)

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
training_error = rmse(y, model.predict(X))
validation_error = rmse(y_validation, model.predict(X_validation))
print(f"{training_error = :.1f}, {validation_error = :.1f}")

# %% curves
trace = xgb_core.fit(X, y, eval_set=[(X_validation, y_validation)], tree_method="hist", **bold_settings)
xgb_viz.summary(trace, language="en")


# %% best_rounds
def best_rounds(curve):
    # solution
    return np.argmin(curve) + 1


check(best_rounds)

# %%
curve = np.array(model.evals_result()["validation_0"]["rmse"])
print(f"{best_rounds(curve) = :.0f}, {curve.min() = :.1f}")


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
test_error = rmse(y_test, model.predict(X_test))
print(f"{test_error = :.1f}")

# %% contributions
row = X.iloc[[0]]
opened = xgb_core.load_model(model)
contributions = opened.contributions(row)[0]
for name, value, contribution in zip(X.columns, row.iloc[0], contributions[:-1], strict=True):
    print(f"{name} = {value:g}".ljust(20), f"{contribution:+.1f}")
bias, total, prediction = contributions[-1], contributions.sum(), model.predict(row)[0]
print(f"{bias = :.1f}, {total = :.1f}, {prediction = :.1f}")


# %% strongest_feature
def strongest_feature(contributions):
    # solution
    return np.argmax(np.abs(contributions[:-1]))


check(strongest_feature)

# %% waterfall
print(X.columns[strongest_feature(contributions)])
trace = opened.with_rows(X)
xgb_viz.plot_contributions(trace, 0, language="en")

# %% beeswarm
xgb_viz.plot_beeswarm(trace, language="en")

# %% dependence
xgb_viz.plot_dependence(trace, "hour", colour="working_day", language="en")

# %% farewell

// Offers to save the charts and copy the formulas of every page.
export default ({ data }) => offerSaving(data);

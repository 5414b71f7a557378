namespace gridroute {}

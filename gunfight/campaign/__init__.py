"""A campaign: a squad that lasts through a run of jobs. Each change is a function from one frozen run to the next."""
